/** Plain text for some people, each of whom gets a message of their own. */
export interface Notice {
  readonly recipients: readonly string[];
  readonly subject: string;
  readonly text: string;
}

export interface Message extends Omit<Notice, "recipients"> {
  readonly to: string;
}

/** Without space around them, and each mailbox once, whatever its case. */
export function distinctAddresses(addresses: readonly string[]): string[] {
  const trimmed = addresses.map((address) => address.trim());
  const folded = trimmed.map((address) => address.toLowerCase());
  return trimmed.filter((address, index) => folded.indexOf(address.toLowerCase()) === index);
}

/** Keeps a user's text from starting a line of its own. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\s]+/gu, " ").trim();
}
