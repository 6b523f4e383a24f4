// Answers lines of [expression, arguments] with Node.js. A string is an array of code units, and a number is text.

const orEmpty = (call) => { try { return call(); } catch { return ""; } };
const succeeds = (call) => { try { call(); return true; } catch { return false; } };
const safe = (number) => Math.max(-(2 ** 53), Math.min(2 ** 53, number || 0));

const lines = require("fs").readFileSync(0, "utf8").split("\n").filter(Boolean);
const answers = lines.map((line) => {
  const [expression, args] = JSON.parse(line);
  const [a, b, c] = args.map((arg) => (Array.isArray(arg) ? arg.map((unit) => String.fromCharCode(unit)).join("") : Number(arg)));
  const result = eval(expression);
  return typeof result === "string" ? result.split("").map((unit) => unit.charCodeAt(0)) : String(result);
});
console.log(answers.map((answer) => JSON.stringify(answer)).join("\n"));
