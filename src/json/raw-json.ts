/** A JSON value as its author wrote it: number text, member order and escapes. */
export class RawJson {
  constructor(readonly bytes: Buffer) {}
}

/** `JSON.stringify` as bytes, with each `RawJson` spliced in as written. */
export function printJson(value: unknown): Buffer {
  const printer = new Printer();
  printer.print(jsonValueOf(value, ""));
  return printer.finish();
}

function jsonValueOf(value: unknown, key: string | number): unknown {
  if (typeof value !== "object" || value === null || !("toJSON" in value)) return value;
  return typeof value.toJSON === "function" ? value.toJSON(String(key)) : value;
}

class Printer {
  private readonly parts: Buffer[] = [];
  private text = "";

  print(value: unknown): void {
    if (typeof value !== "object" || value === null) this.text += JSON.stringify(value) ?? "null";
    else if (value instanceof RawJson) this.splice(value.bytes);
    else if (Array.isArray(value)) this.printArray(value);
    else this.printObject(value as Record<string, unknown>);
  }

  finish(): Buffer {
    const tail = Buffer.from(this.text);
    return this.parts.length === 0 ? tail : Buffer.concat([...this.parts, tail]);
  }

  private splice(bytes: Buffer): void {
    this.parts.push(Buffer.from(this.text), bytes);
    this.text = "";
  }

  private printArray(items: readonly unknown[]): void {
    this.text += "[";
    for (let index = 0; index < items.length; index++) {
      if (index > 0) this.text += ",";
      this.print(jsonValueOf(items[index], index));
    }
    this.text += "]";
  }

  private printObject(object: Record<string, unknown>): void {
    let separator = "";
    this.text += "{";
    for (const name of Object.keys(object)) {
      const value = jsonValueOf(object[name], name);
      if (value === undefined || typeof value === "function" || typeof value === "symbol") continue;
      this.text += `${separator}${JSON.stringify(name)}:`;
      this.print(value);
      separator = ",";
    }
    this.text += "}";
  }
}
