//! The last answer in the form that the checker takes: a certificate, or a model as text.

use super::Session;

impl Session {
    /// Refuses if the checker may find other queries in the script than this session has answered.
    pub(crate) fn check_unabridged(&self) -> Result<(), String> {
        match self.is_abridged {
            true => {
                Err("a limit has refused a command, so the answer may not be about the script as written"
                    .into())
            }
            false => Ok(()),
        }
    }

    pub(crate) fn certificate(&mut self) -> Result<String, String> {
        self.check_unabridged()?;
        let assumptions = Vec::from_iter(self.assumptions.iter().map(|assumption| assumption.term));
        self.context.certificate(&assumptions, self.queries)
    }

    /// The reply to `get-model`, in which every long string keeps its repetitions.
    #[cfg(feature = "cli")]
    pub(crate) fn model_text(&mut self) -> Result<String, String> {
        const LONGEST_LITERAL: usize = 256;
        self.check_unabridged()?;
        let (chosen, mut text) =
            (std::mem::replace(&mut self.options.longest_literal, LONGEST_LITERAL), Vec::new());
        let sent = self.get_model("").and_then(|reply| match reply {
            super::Reply::Draft(draft) => self
                .with_drafter(|drafter| drafter.send(&draft, &mut text))
                .map_err(|error| error.to_string()),
            _ => Ok(None),
        });
        self.options.longest_literal = chosen;
        match sent? {
            Some(stop) => Err(format!("cannot print the model: {stop}")),
            None => String::from_utf8(text).map_err(|error| error.to_string()),
        }
    }
}
