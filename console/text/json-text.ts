/** Cuts JSON into strings, punctuation, space and words. Joined, they are the text again. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|\s+|[^{}[\],:\s"]+|"/gs;
const MAX_INDENT = 24;

export function jsonTokens(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

function withoutSpace(json: string): string[] {
  return jsonTokens(json).filter((token) => token.trim() !== "");
}

export function compacted(json: string): string {
  return withoutSpace(json).join("");
}

/** Changes only the space between tokens, so numbers, escapes and key order stay as written. */
export function indented(json: string): string {
  const tokens = withoutSpace(json);
  const opens = (token?: string): boolean => token === "{" || token === "[";
  const closes = (token?: string): boolean => token === "}" || token === "]";
  let depth = 0;
  return tokens
    .map((token, index) => {
      const previous = tokens[index - 1];
      if (opens(previous)) depth++;
      if (closes(token)) depth--;
      const startsLine = previous === "," || opens(previous) !== closes(token);
      if (startsLine) return `\n${"  ".repeat(Math.min(Math.max(depth, 0), MAX_INDENT))}${token}`;
      return previous === ":" ? ` ${token}` : token;
    })
    .join("");
}

/** Pieces of at most `size`, cut after a line where there is one, and never inside a character. */
export function piecesOf(text: string, size: number): string[] {
  const pieces: string[] = [];
  for (let start = 0; start < text.length; ) {
    let piece = text.slice(start, start + size);
    if (start + size < text.length) {
      const lineEnd = piece.lastIndexOf("\n") + 1;
      if (lineEnd > 0) piece = piece.slice(0, lineEnd);
      else if (/[\ud800-\udbff]/.test(piece.slice(-1))) piece = piece.slice(0, -1);
    }
    pieces.push(piece);
    start += piece.length;
  }
  return pieces;
}
