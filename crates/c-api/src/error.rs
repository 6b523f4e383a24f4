//! Why a call failed, under Z3's codes.

#[derive(Clone, Copy, Debug)]
pub enum Code {
    Sort = 1,
    OutOfBounds = 2,
    InvalidArgument = 3,
    Parser = 4,
    File = 8,
    Internal = 9,
    InvalidUsage = 10,
    Release = 11,
    Exception = 12,
}

#[derive(Debug)]
pub struct Error {
    pub code: Code,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Code {
    #[cold]
    pub fn says(self, message: impl ToString) -> Error {
        Error { code: self, message: message.to_string() }
    }
}

impl From<ropewalk::Error> for Error {
    fn from(error: ropewalk::Error) -> Self {
        match error.kind() {
            ropewalk::ErrorKind::Term => Code::Sort,
            ropewalk::ErrorKind::State => Code::InvalidUsage,
            ropewalk::ErrorKind::Conversion => Code::InvalidArgument,
            _ => Code::Exception,
        }
        .says(error)
    }
}

pub fn expected(what: &str) -> Error {
    Code::InvalidArgument.says(format!("expected {what}"))
}

pub fn not_offered(what: &str) -> Error {
    Code::Exception.says(format!("Ropewalk does not offer {what}"))
}

/// The item at an index that the caller gave.
pub fn nth<T>(items: impl IntoIterator<Item = T>, index: u32) -> Result<T> {
    items.into_iter().nth(index as usize).ok_or_else(|| Code::OutOfBounds.says("index out of bounds"))
}
