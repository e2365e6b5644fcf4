/**
 * Copies byte strings into one buffer that can be handed to another thread, and gives each one's
 * place in it. Posting a Buffer as it is would copy the whole allocation that it is a slice of.
 */
export function packBytes(parts: readonly Uint8Array[]): [views: Uint8Array[], ArrayBuffer] {
  const size = parts.reduce((sum, { length }) => sum + length, 0);
  const packed = Buffer.allocUnsafeSlow(size).buffer as ArrayBuffer;
  let offset = 0;
  const views = parts.map((part) => {
    const view = new Uint8Array(packed, offset, part.length);
    view.set(part);
    offset += part.length;
    return view;
  });
  return [views, packed];
}
