/** A profile that is unsafe or cannot work. The message names the field and the remedy. */
export class InvalidProfile extends Error {
  override readonly name = "InvalidProfile";
  /** Such as `signature.header`, or empty if the fault lies in the whole. */
  readonly field: string;

  constructor(field: string, message: string) {
    super(message);
    this.field = field;
  }
}

export function refuse(field: string, fault: string): never {
  throw new InvalidProfile(field, `${field || "The profile"} ${fault}`);
}
