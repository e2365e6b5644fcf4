/** A text with some escaping undone, which can say where each of its characters came from. */
export interface Reading {
  text: string;
  sourceIndex(index: number): number;
}

interface Escaping {
  pattern: RegExp;
  decode(sequence: string): string;
}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

const JSON_ESCAPING: Escaping = {
  pattern: /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g,
  decode: (sequence) => JSON.parse(`"${sequence}"`),
};

const URL_ESCAPING: Escaping = {
  // One UTF-8 character, or failing that one Latin-1 byte.
  pattern:
    /%(?:[cd][\da-f]%[89ab][\da-f]|e[\da-f](?:%[89ab][\da-f]){2}|f[0-4](?:%[89ab][\da-f]){3}|[\da-f]{2})/gi,
  decode: (sequence) =>
    Buffer.from(sequence.replaceAll("%", ""), "hex").toString(
      sequence.length === 3 ? "latin1" : "utf8",
    ),
};

const HTML_ESCAPING: Escaping = {
  pattern: /&(?:amp|lt|gt|quot|apos|#\d{1,5}|#x[\da-fA-F]{1,4});/g,
  decode(sequence) {
    const name = sequence.slice(1, -1);
    return ENTITIES[name] ?? String.fromCharCode(Number(name.replace("#", "0")));
  },
};

/** The text as it stands, and as it reads with URL, HTML or JSON escapes undone, also inside JSON. */
export function readingsOf(text: string): Reading[] {
  const plain: Reading = { text, sourceIndex: (index) => index };
  if (!/[\\%&]/.test(text)) return [plain];
  const outOfJson = undo(JSON_ESCAPING, plain);
  const readings = [plain, undo(URL_ESCAPING, plain), undo(HTML_ESCAPING, plain)];
  if (outOfJson) {
    const nested = [JSON_ESCAPING, URL_ESCAPING, HTML_ESCAPING];
    readings.push(outOfJson, ...nested.map((escaping) => undo(escaping, outOfJson)));
  }
  return readings.filter((reading) => reading !== undefined);
}

function undo({ pattern, decode }: Escaping, source: Reading): Reading | undefined {
  const origins: number[] = [];
  let next = 0;
  const text = source.text.replace(pattern, (sequence: string, at: number) => {
    while (next < at) origins.push(next++);
    const decoded = decode(sequence);
    for (let unit = 0; unit < decoded.length; unit++) origins.push(at);
    next += sequence.length;
    return decoded;
  });
  if (next === 0) return undefined;
  return {
    text,
    sourceIndex: (index) => source.sourceIndex(origins[index] ?? next + index - origins.length),
  };
}
