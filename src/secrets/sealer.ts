import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Tells master keys apart, and gives none of them away. */
export function fingerprintOf(masterKey: Buffer): string {
  return createHmac("sha256", masterKey).update("waybill master key").digest("hex").slice(0, 16);
}

/**
 * Seals text under a master key, as `FINGERPRINT.BASE64`. The `owner` is authenticated with it,
 * so sealed text that is copied to another row does not open. It never forgets a key, since what
 * a node has cached may have been sealed under an earlier one.
 */
export class Sealer {
  /** Of the key that seals. */
  fingerprint: string;
  readonly #keys = new Map<string, Buffer>();

  constructor(masterKey: Buffer, ...others: Buffer[]) {
    this.fingerprint = this.add(masterKey);
    for (const key of others) this.add(key);
  }

  /** The fingerprints of all the keys that it can open with. */
  get held(): string[] {
    return [...this.#keys.keys()];
  }

  add(masterKey: Buffer): string {
    const fingerprint = fingerprintOf(masterKey);
    this.#keys.set(fingerprint, masterKey);
    return fingerprint;
  }

  seal(text: string, owner: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const key = this.#key(this.fingerprint);
    const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(owner));
    const parts = [nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()];
    return `${this.fingerprint}.${Buffer.concat(parts).toString("base64")}`;
  }

  open(sealed: string, owner: string): string {
    const [fingerprint = "", encoded = ""] = sealed.split(".");
    const bytes = Buffer.from(encoded, "base64");
    const nonce = bytes.subarray(0, NONCE_BYTES);
    const decipher = createDecipheriv(CIPHER, this.#key(fingerprint), nonce)
      .setAAD(Buffer.from(owner))
      .setAuthTag(bytes.subarray(-TAG_BYTES));
    const text = decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES));
    return Buffer.concat([text, decipher.final()]).toString();
  }

  #key(fingerprint: string): Buffer {
    const key = this.#keys.get(fingerprint);
    if (!key) throw new Error(`This node does not have the master key ${fingerprint}.`);
    return key;
  }
}
