/** Characters that a terminal obeys, or that reorder the text around them. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Somebody else's text, on one line. The escapes are JSON's, so a JSON string keeps its meaning. */
export function safeLine(text: string): string {
  return text.replace(UNSAFE, (character) => (character === "\n" ? "\\n" : escaped(character)));
}

/** The same, but lines stay lines. */
export function safeLines(text: string): string {
  return text
    .replaceAll("\t", "  ")
    .split(/\r\n|\r|\n/)
    .map(safeLine)
    .join("\n");
}

const WIDE = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}]/gu;

/** About how many columns a terminal gives it. */
export function widthOf(text: string): number {
  return [...text.replace(/[\p{Mn}\p{Cf}]/gu, "").replace(WIDE, "  ")].length;
}

export function shortened(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/\p{Surrogate}$/u, "")}…`;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}
