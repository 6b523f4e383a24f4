// Answers requests with java.util.regex. The protocol is in mod.rs.

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.regex.*;

public class Oracle {
    static final Map<Character, Integer> FLAGS = Map.of(
        'd', Pattern.UNIX_LINES, 'i', Pattern.CASE_INSENSITIVE, 'm', Pattern.MULTILINE, 's', Pattern.DOTALL,
        'u', Pattern.UNICODE_CASE, 'x', Pattern.COMMENTS, 'U', Pattern.UNICODE_CHARACTER_CLASS);

    static String hex(String text) {
        return text == null ? "" : HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8));
    }

    static String answer(String source, String flags, String subject, String template) {
        Matcher matcher;
        try {
            int options = flags.chars().map(letter -> FLAGS.get((char) letter)).reduce(0, (a, b) -> a | b);
            matcher = Pattern.compile(source, options).matcher(subject);
        } catch (PatternSyntaxException error) {
            return "invalid";
        }
        int start = matcher.find() ? subject.codePointCount(0, matcher.start()) : -1;
        StringJoiner groups = new StringJoiner(",");
        for (int group = 0; start >= 0 && group <= matcher.groupCount(); group++) {
            groups.add(hex(matcher.group(group)));
        }
        String replaced;
        try {
            replaced = hex(matcher.replaceAll(template));
        } catch (IllegalArgumentException | IndexOutOfBoundsException error) {
            replaced = "invalid";
        }
        return start + "\t" + (matcher.reset().matches() ? 1 : 0) + "\t" + groups + "\t" + replaced;
    }

    public static void main(String[] arguments) throws IOException {
        try (PrintWriter out = new PrintWriter(System.out)) {
            new BufferedReader(new InputStreamReader(System.in)).lines().forEach(line -> {
                String[] fields = Arrays.stream(line.split("\t", -1))
                    .map(field -> new String(HexFormat.of().parseHex(field), StandardCharsets.UTF_8))
                    .toArray(String[]::new);
                try {
                    out.println(answer(fields[0], fields[1], fields[2], fields[3]));
                } catch (NullPointerException | IndexOutOfBoundsException error) {
                    out.println("crashed");
                }
            });
        }
    }
}
