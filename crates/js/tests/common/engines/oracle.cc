// Answers requests with RE2 or PCRE2, as the argument says. The protocol is in mod.rs.

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <re2/re2.h>

#include <algorithm>
#include <iostream>
#include <vector>

using std::string;

string hex(const string& text) {
  string digits;
  for (unsigned char byte : text) digits += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
  return digits;
}

string report(const string& subject, long start, bool whole, const std::vector<string>& groups, const string& replaced) {
  if (start > 0) start = std::count_if(subject.begin(), subject.begin() + start, [](char c) { return (c & 0xC0) != 0x80; });
  string line = std::to_string(start) + (whole ? "\t1\t" : "\t0\t");
  for (size_t at = 0; at < groups.size(); at++) line += (at ? "," : "") + hex(groups[at]);
  return line + "\t" + replaced;
}

string with_re2(const string& source, const string& flags, const string& subject, const string& with) {
  RE2 pattern(flags.empty() ? source : "(?" + flags + ")" + source, RE2::Quiet);
  if (!pattern.ok()) return "invalid";
  std::vector<re2::StringPiece> pieces(pattern.NumberOfCapturingGroups() + 1);
  bool found = pattern.Match(subject, 0, subject.size(), RE2::UNANCHORED, pieces.data(), pieces.size());
  std::vector<string> groups;
  for (auto piece : pieces) if (found) groups.emplace_back(piece.begin(), piece.end());
  string replaced = subject, why;
  bool is_valid = pattern.CheckRewriteString(with, &why);
  if (is_valid) RE2::GlobalReplace(&replaced, pattern, with);
  long start = found ? pieces[0].data() - subject.data() : -1;
  return report(subject, start, RE2::FullMatch(subject, pattern), groups, is_valid ? hex(replaced) : "invalid");
}

string with_pcre(const string& source, const string& flags, const string& subject, const string& with) {
  // The shortcuts are meant to change no result, and in some versions they do.
  uint32_t options = PCRE2_UTF | PCRE2_NO_AUTO_POSSESS | PCRE2_NO_START_OPTIMIZE | PCRE2_NO_DOTSTAR_ANCHOR;
  const uint32_t bits[] = {PCRE2_CASELESS, PCRE2_MULTILINE, PCRE2_NO_AUTO_CAPTURE, PCRE2_DOTALL,
                           PCRE2_EXTENDED, PCRE2_UNGREEDY,  PCRE2_UCP,             PCRE2_DOLLAR_ENDONLY};
  for (char letter : flags) options |= bits[string("imnsxUuD").find(letter)];
  int code;
  size_t offset;
  pcre2_code* pattern = pcre2_compile((PCRE2_SPTR)source.data(), source.size(), options, &code, &offset, nullptr);
  if (!pattern) return "invalid";
  auto text = (PCRE2_SPTR)subject.data();
  pcre2_match_data* data = pcre2_match_data_create_from_pattern(pattern, nullptr);
  bool whole = pcre2_match(pattern, text, subject.size(), 0, PCRE2_ANCHORED | PCRE2_ENDANCHORED, data, nullptr) > 0;
  int count = pcre2_match(pattern, text, subject.size(), 0, 0, data, nullptr);
  size_t* ends = pcre2_get_ovector_pointer(data);
  std::vector<string> groups(count > 0 ? pcre2_get_ovector_count(data) : 0);
  for (int at = 0; at < count; at++)
    if (ends[2 * at] != PCRE2_UNSET) groups[at] = subject.substr(ends[2 * at], ends[2 * at + 1] - ends[2 * at]);
  size_t size = 4096 + 64 * subject.size();
  string replaced(size, 0);
  code = pcre2_substitute(pattern, text, subject.size(), 0, PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_UNSET_EMPTY, nullptr,
                          nullptr, (PCRE2_SPTR)with.data(), with.size(), (PCRE2_UCHAR*)replaced.data(), &size);
  string line = report(subject, count > 0 ? (long)ends[0] : -1, whole, groups, code < 0 ? "invalid" : hex(replaced.substr(0, size)));
  pcre2_match_data_free(data);
  pcre2_code_free(pattern);
  return count < PCRE2_ERROR_NOMATCH ? "crashed" : line;
}

int main(int, char** arguments) {
  for (string line; getline(std::cin, line);) {
    std::vector<string> fields(1);
    for (size_t at = 0; at < line.size(); at++) {
      if (line[at] == '\t') fields.emplace_back();
      else fields.back() += (char)std::stoi(line.substr(at++, 2), nullptr, 16);
    }
    std::cout << (string(arguments[1]) == "re2" ? with_re2 : with_pcre)(fields[0], fields[1], fields[2], fields[3]) << '\n';
  }
}
