import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/**
 * Seals text under the master key, as `FINGERPRINT.BASE64`. The `owner` is authenticated with it,
 * so sealed text that is copied to another row does not open.
 */
export class Sealer {
  /** Tells master keys apart, and gives none of them away. */
  readonly fingerprint: string;
  readonly #key: Buffer;

  constructor(masterKey: Buffer) {
    this.#key = masterKey;
    this.fingerprint = createHmac("sha256", masterKey)
      .update("waybill master key")
      .digest("hex")
      .slice(0, 16);
  }

  seal(text: string, owner: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key, nonce).setAAD(Buffer.from(owner));
    const parts = [nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()];
    return `${this.fingerprint}.${Buffer.concat(parts).toString("base64")}`;
  }

  open(sealed: string, owner: string): string {
    const bytes = Buffer.from(sealed.slice(sealed.indexOf(".") + 1), "base64");
    const decipher = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, NONCE_BYTES))
      .setAAD(Buffer.from(owner))
      .setAuthTag(bytes.subarray(-TAG_BYTES));
    const text = decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES));
    return Buffer.concat([text, decipher.final()]).toString();
  }
}
