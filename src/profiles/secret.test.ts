import { expect, test } from "vitest";
import { resolveProfile } from "./built-in.js";
import { generateSecret, InvalidSecret, signingKey } from "./secret.js";

// These bytes use the characters in which Base64 and Base64URL differ.
const bytes = (length: number) => Buffer.alloc(length, "fbffbf", "hex");
const base64 = (length: number) => bytes(length).toString("base64");
const unpadded = (length: number) => base64(length).replaceAll("=", "");
const base64url = (length: number) => bytes(length).toString("base64url");

test.each([
  ["standard", /^whsec_[A-Za-z0-9+/]{43}=$/],
  ["suparse", /^whsec_[\w-]{43}$/],
  ["pdfscribe", /^[A-Za-z0-9+/]{43}$/],
  ["plainterms", /^whsec_[0-9a-f]{64}$/],
])("a generated %s secret has its form and is new", (name, form) => {
  const secret = generateSecret(resolveProfile(name));
  expect(secret).toMatch(form);
  expect(secret).not.toBe(generateSecret(resolveProfile(name)));
});

test.each([
  ["standard", `whsec_${base64(24)}`, bytes(24)],
  ["standard", `whsec_${base64(64)}`, bytes(64)],
  ["suparse", `whsec_${base64url(32)}`, bytes(32)],
  ["pdfscribe", unpadded(24), bytes(24)],
  ["pdfscribe", unpadded(64), bytes(64)],
  ["plainterms", "whsec_0123456789", Buffer.from("whsec_0123456789")],
  ["plainterms", "sixteen letters, ü", Buffer.from("sixteen letters, ü")],
  ["plainterms", "🧾".repeat(512), Buffer.from("🧾".repeat(512))],
])("%s takes secret %#, also pasted with space around it", (name, secret, key) => {
  expect(signingKey(resolveProfile(name), secret)).toEqual(key);
  expect(signingKey(resolveProfile(name), `\ufeff \t${secret}\r\n`)).toEqual(key);
});

test.each([
  ["standard", "no prefix", base64(32)],
  ["standard", "another prefix", `whsek_${base64(32)}`],
  ["standard", "no padding", `whsec_${unpadded(32)}`],
  ["standard", "the URL alphabet", `whsec_${base64url(33)}`],
  ["standard", "a stray character", `whsec_${base64(12)}!${base64(12)}`],
  ["standard", "an inner space", `whsec_${base64(12)} ${base64(12)}`],
  ["standard", "text after the padding", `whsec_${base64(32)}AAAA`],
  ["standard", "23 bytes", `whsec_${base64(23)}`],
  ["standard", "65 bytes", `whsec_${base64(65)}`],
  ["suparse", "padding", `whsec_${base64url(32)}=`],
  ["suparse", "the standard alphabet", `whsec_${unpadded(32)}`],
  ["suparse", "31 bytes", `whsec_${base64url(31)}`],
  ["suparse", "33 bytes", `whsec_${base64url(33)}`],
  ["pdfscribe", "padding", base64(32)],
  ["pdfscribe", "a prefix", `whsec_${unpadded(32)}`],
  ["pdfscribe", "the URL alphabet", base64url(32)],
  ["plainterms", "15 characters", `  ${"x".repeat(15)}  `],
  ["plainterms", "513 characters", "x".repeat(513)],
  ["plainterms", "a lone surrogate", `${"x".repeat(20)}\ud83d`],
])("%s refuses %s, without repeating the secret", (name, _fault, secret) => {
  const read = () => signingKey(resolveProfile(name), secret);
  expect(read).toThrow(InvalidSecret);
  expect(read).toThrow(`A ${name} secret must be `);
  expect(read).not.toThrow(secret.trim().slice(-12));
});
