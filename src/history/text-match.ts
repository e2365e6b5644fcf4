const JSON_ESCAPE = /\\(?:u[\dA-Fa-f]{4}|["\\/bfnrt])/g;

const fold = (text: string): string => text.normalize().toLowerCase();

/** Finds text in any letter case, both as it is written and where JSON has escaped it. */
export function textMatcher(query: string): (text: string | Buffer | null) => boolean {
  const wanted = fold(query);
  return (value) => {
    if (value === null) return false;
    const text = value.toString();
    if (fold(text).includes(wanted)) return true;
    const unescaped = text.replace(JSON_ESCAPE, (written) => JSON.parse(`"${written}"`));
    return unescaped.length < text.length && fold(unescaped).includes(wanted);
  };
}
