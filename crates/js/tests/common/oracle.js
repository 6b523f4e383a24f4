// Answers one request a line. Strings arrive as arrays of characters, and leave as arrays of code units.
const text = (codes) => codes.map((code) => String.fromCodePoint(code)).join("");
const units = (string) => (string ?? "").split("").map((unit) => unit.charCodeAt(0));
const sequence = (strings) => Array.from(strings ?? [], units);
const insidePair = (string, index) => index > 0 && string.codePointAt(index - 1) > 0xffff;

// Under u and v, V8's search strays from the standard: it finds empty matches inside a pair, and misses some
// that end in a reference to an unset group. This is the standard's search, by V8's matcher at each position.
class Standard extends RegExp {
  exec(subject) {
    const sticky = new RegExp(this.source, this.flags.replace(/[gy]/g, "") + "y");
    const resumes = this.global || this.sticky;
    for (let at = resumes ? this.lastIndex : 0; at <= subject.length; at++) {
      sticky.lastIndex = at;
      const found = insidePair(subject, at) ? null : sticky.exec(subject);
      if (found || this.sticky) {
        this.lastIndex = sticky.lastIndex * (found ? 1 : 0);
        return found;
      }
    }
    this.lastIndex = 0;
    return null;
  }
}

function operations(source, flags, subject, template, count) {
  try {
    new RegExp(source, flags);
  } catch {
    return ["invalid"];
  }
  // The V8 of Node 20 loses count of a repeated [^] under v.
  if (flags.includes("v")) source = source.replaceAll("[^]", "[\\s\\S]");
  const bare = flags.replace(/[gy]/g, "");
  const marked = (Kind) => subject.replace(new Kind(source, bare + "g"), "<$&>");
  const Kind = /[uv]/.test(flags) && marked(RegExp) !== marked(Standard) ? Standard : RegExp;
  const fresh = () => new Kind(source, flags);
  let seen = 0;
  const firstFew = (match) => (seen++ < count ? template : match);
  return [
    fresh().test(subject),
    subject.search(fresh()),
    sequence(fresh().exec(subject)),
    sequence(subject.match(fresh())),
    sequence(subject.split(fresh())),
    units(subject.replace(fresh(), template)),
    units(subject.replace(new Kind(source, flags.replace("g", "") + "g"), firstFew)),
    new RegExp(`(?:${source})(?![^])`, bare + "y").test(subject),
    Kind === Standard ? "standard" : "native",
  ];
}

const fs = require("fs");
// Each answer is out before the next request can crash V8.
process.stdout._handle?.setBlocking(true);
for (const line of fs.readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const [strings, count] = JSON.parse(line);
  const results = operations(...strings.map(text), count);
  console.log(results.map((result) => JSON.stringify(result)).join("\t"));
}
