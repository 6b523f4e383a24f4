// Answers one request a line. Strings travel as arrays of character codes.
const text = (codes) => String.fromCodePoint(...codes);
const codes = (string) => Array.from(string ?? "", (char) => char.codePointAt(0));
const sequence = (strings) => Array.from(strings ?? [], codes);

function operations(source, flags, subject, template, count) {
  try {
    new RegExp(source, flags);
  } catch {
    return ["invalid"];
  }
  const fresh = () => new RegExp(source, flags);
  const sticky = flags.replace(/[gy]/g, "") + "y";
  let seen = 0;
  const firstFew = (match) => (seen++ < count ? template : match);
  const found = subject.search(fresh());
  return [
    fresh().test(subject),
    found < 0 ? -1 : codes(subject.slice(0, found)).length,
    sequence(fresh().exec(subject)),
    sequence(subject.match(fresh())),
    sequence(subject.split(fresh())),
    codes(subject.replace(fresh(), template)),
    codes(subject.replace(new RegExp(source, flags.replace("g", "") + "g"), firstFew)),
    new RegExp(`(?:${source})(?![^])`, sticky).test(subject),
  ];
}

for (const line of require("fs").readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const [strings, count] = JSON.parse(line);
  const results = operations(...strings.map(text), count);
  console.log(results.map((result) => JSON.stringify(result)).join("\t"));
}
