import { randomBytes } from "node:crypto";
import type { Profile, SecretEncoding, SecretForm } from "./profile.js";

export const GENERATED_BYTES = 32;
const LONE_SURROGATE = /\p{Surrogate}/u;

const ENCODINGS: Record<SecretEncoding, { label: string; node: BufferEncoding }> = {
  base64: { label: "Base64 (A-Z a-z 0-9 + /, padded with =)", node: "base64" },
  "base64-unpadded": { label: "unpadded Base64 (A-Z a-z 0-9 + /)", node: "base64" },
  "base64url-unpadded": { label: "unpadded Base64URL (A-Z a-z 0-9 - _)", node: "base64url" },
  hex: { label: "lower-case hex", node: "hex" },
};

export class InvalidSecret extends Error {
  override readonly name = "InvalidSecret";

  constructor(profile: Profile) {
    super(`A ${profile.name} secret must be ${describeSecret(profile)}.`);
  }
}

export function generateSecret(profile: Profile): string {
  return profile.secret.prefix + encode(randomBytes(GENERATED_BYTES), profile.secret.encoding);
}

/** The HMAC key that a secret stands for. Space around the secret is ignored. */
export function signingKey(profile: Profile, secret: string): Buffer {
  const form = profile.secret;
  const key = form.key === "text" ? textKey(form, secret.trim()) : decodedKey(form, secret.trim());
  if (!key) throw new InvalidSecret(profile);
  return key;
}

function textKey(form: SecretForm, secret: string): Buffer | null {
  // A character is at most two UTF-16 units, so a huge secret is refused before it is counted.
  if (secret.length > 2 * form.maxLength || LONE_SURROGATE.test(secret)) return null;
  return fits(form, [...secret].length) ? Buffer.from(secret) : null;
}

function decodedKey(form: SecretForm, secret: string): Buffer | null {
  const key = Buffer.from(secret.slice(form.prefix.length), ENCODINGS[form.encoding].node);
  // Node's decoders skip what they do not know, so only the way back proves the form.
  return fits(form, key.length) && form.prefix + encode(key, form.encoding) === secret ? key : null;
}

function fits(form: SecretForm, length: number): boolean {
  return length >= form.minLength && length <= form.maxLength;
}

function encode(bytes: Buffer, encoding: SecretEncoding): string {
  const text = bytes.toString(ENCODINGS[encoding].node);
  return encoding === "base64-unpadded" ? text.replaceAll("=", "") : text;
}

export function describeKey({ secret: { key, prefix } }: Profile): string {
  if (key === "text") return "the whole secret as text";
  return prefix ? `the decoded bytes after ${prefix}` : "the decoded bytes";
}

export function describeSecret(profile: Profile): string {
  const { key, prefix, encoding, minLength, maxLength } = profile.secret;
  const length = minLength === maxLength ? `${minLength}` : `${minLength} to ${maxLength}`;
  if (key === "text") return `${length} characters of text`;
  const encoded = `${length} bytes in ${ENCODINGS[encoding].label}`;
  return prefix ? `${prefix} followed by ${encoded}` : `${encoded}, with no prefix`;
}
