import { expect, it } from "vitest";
import { SetupError } from "../base/setup-error.js";
import { parseTrustedDestination } from "./trust.js";

it.each([
  [" Billing.Internal.\n", undefined, "billing.internal", undefined],
  ["acme@billing:8080", "acme", "billing", 8080],
  ["müller.example", undefined, "xn--mller-kva.example", undefined],
  ["127.0.0.1:3000", undefined, "127.0.0.1,32", 3000],
  ["acme@10.0.0.0/8:443", "acme", "10.0.0.0,8", 443],
  ["::1", undefined, "::1,128", undefined],
  ["fd00::1:443", undefined, "fd00::1:443,128", undefined],
  ["[::1]:3000", undefined, "::1,128", 3000],
  ["fd00::/8", undefined, "fd00::,8", undefined],
  ["fd00::/8:443", undefined, "fd00::,8", 443],
  ["[fd00::]/8:443", undefined, "fd00::,8", 443],
  ["[fd00::/8]:443", undefined, "fd00::,8", 443],
  ["::ffff:10.0.0.0/104", undefined, "10.0.0.0,8", undefined],
])("reads %j", (text, tenantId, host, port) => {
  const entry = parseTrustedDestination(text);
  expect({ ...entry, host: String(entry.host) }).toEqual({ tenantId, host, port });
});

it.each([
  ["http://localhost:3000/hooks", "Pass --trust-destination localhost:3000 instead"],
  [
    "acme@https://user:hunter2@billing/?hunter2",
    "Pass --trust-destination acme@billing:443 instead",
  ],
  ["http://", "takes a host, not a URL"],
  ["", "is not a name"],
  ["localhost/hooks", "is not a name"],
  ["localhost:3000/hooks", "needs a port"],
  ["a,b", "is not a name"],
  ["10.1", "is not a name"],
  ["10.0.0.256", "is not a name"],
  ["billing/8", "is not a name"],
  ["*.internal", "wildcard"],
  ["10.0.0.0/33", "longer than 32 bits"],
  ["@billing", "no tenant id"],
  ["billing:", "needs a port"],
  ["billing:0", "needs a port"],
  ["billing:65536", "needs a port"],
])("refuses %j with the remedy", (text, remedy) => {
  const parse = () => parseTrustedDestination(text);
  expect(parse).toThrow(SetupError);
  expect(parse).toThrow(remedy);
  expect(parse).not.toThrow("hunter2");
});
