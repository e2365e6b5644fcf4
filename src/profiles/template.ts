export type FieldReaders<Source> = ReadonlyMap<string, (source: Source) => string>;

/** Compiles text in which each key of `fields` stands for what its reader gives. */
export function compileTemplate<Source>(
  template: string,
  fields: FieldReaders<Source>,
): (source: Source) => string {
  const anyField = [...fields.keys()].map((field) => field.replace(/[{}]/g, "\\$&")).join("|");
  const [start = "", ...rest] = template.split(new RegExp(`(${anyField})`));
  const steps = rest.flatMap((piece, index) => {
    const read = fields.get(piece);
    return read ? [{ read, after: rest[index + 1] ?? "" }] : [];
  });
  return (source: Source): string => {
    let text = start;
    for (const step of steps) text += step.read(source) + step.after;
    return text;
  };
}
