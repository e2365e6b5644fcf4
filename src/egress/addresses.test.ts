import fc from "fast-check";
import { expect, it } from "vitest";
import { guardTrusting } from "../../test/support/egress-rig.js";
import { specialRange } from "./addresses.js";

// The IANA special-purpose registries as plain numbers, apart from the library that the guard uses.
const SPECIAL_V4 = [
  [0x00000000, 8],
  [0x0a000000, 8],
  [0x64400000, 10],
  [0x7f000000, 8],
  [0xa83f8110, 32],
  [0xa9fe0000, 16],
  [0xac100000, 12],
  [0xc0000000, 24],
  [0xc0000200, 24],
  [0xc01fc400, 24],
  [0xc034c100, 24],
  [0xc0586300, 24],
  [0xc0a80000, 16],
  [0xc0af3000, 24],
  [0xc6120000, 15],
  [0xc6336400, 24],
  [0xcb007100, 24],
  [0xe0000000, 3],
].map(([first = 0, bits = 0]) => ({ first, last: first + 2 ** (32 - bits) - 1 }));

const SPECIAL_V6 = (
  [
    [0x0000_0000_0000n, 3n],
    [0x2001_0000_0000n, 23n],
    [0x2001_0db8_0000n, 32n],
    [0x2002_0000_0000n, 16n],
    [0x2620_004f_8000n, 48n],
    [0x3fff_0000_0000n, 20n],
    [0x4000_0000_0000n, 2n],
    [0x8000_0000_0000n, 1n],
  ] as const
).map(([top, bits]) => ({ first: top << 80n, last: (top << 80n) + (1n << (128n - bits)) - 1n }));

const RUNS = { seed: 20_270_101, numRuns: 3000 };
const guard = guardTrusting();

const anyV4 = fc.integer({ min: 0, max: 2 ** 32 - 1 });
const ipv4 = fc.oneof(
  anyV4,
  fc
    .constantFrom(...SPECIAL_V4)
    .chain(({ first, last }) =>
      fc.oneof(
        fc.integer({ min: first, max: last }),
        fc.constantFrom(first, last, (first - 1) >>> 0, (last + 1) >>> 0),
      ),
    ),
);
const ipv6 = fc.oneof(
  fc.bigInt({ min: 1n << 125n, max: (1n << 126n) - 1n }),
  fc
    .constantFrom(...SPECIAL_V6)
    .chain(({ first, last }) =>
      fc.oneof(
        fc.bigInt({ min: first, max: last }),
        fc.constantFrom(
          first,
          last,
          BigInt.asUintN(128, first - 1n),
          BigInt.asUintN(128, last + 1n),
        ),
      ),
    ),
);

const octets = (value: number) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);
const dotted = (value: number) => octets(value).join(".");
const grouped = (value: bigint) =>
  value
    .toString(16)
    .padStart(32, "0")
    .replace(/(.{4})(?!$)/g, "$1:");
const reasonFor = (host: string) => guard.checkUrl(`https://${host}/`, "acme", {})?.reason;

function spellings(value: number) {
  const [a, b] = octets(value);
  return [
    dotted(value),
    `${dotted(value)}.`,
    String(value),
    `0x${value.toString(16)}`,
    `${a}.${value % 2 ** 24}`,
    `${a}.${b}.${value % 2 ** 16}`,
    octets(value)
      .map((octet) => `0${octet.toString(8)}`)
      .join("."),
    dotted(value).replace(/\d/g, (digit) => `%3${digit}`),
    dotted(value)
      .replace(/\d/g, (digit) => String.fromCharCode(0xff10 + Number(digit)))
      .replaceAll(".", "。"),
  ];
}

it("refuses an IPv4 address, in any spelling, exactly when it is special", () => {
  fc.assert(
    fc.property(ipv4, (value) => {
      const special = SPECIAL_V4.some(({ first, last }) => first <= value && value <= last);
      expect(specialRange(dotted(value)) !== undefined).toBe(special);
      for (const host of spellings(value))
        expect(reasonFor(host)).toBe(special ? "private_address" : undefined);
    }),
    RUNS,
  );
});

it("refuses an IPv6 address exactly when it is special or outside global unicast", () => {
  fc.assert(
    fc.property(ipv6, (value) => {
      const special = SPECIAL_V6.some(({ first, last }) => first <= value && value <= last);
      expect(specialRange(grouped(value)) !== undefined).toBe(special);
      expect(reasonFor(`[${grouped(value).toUpperCase()}]`)).toBe(
        special ? "private_address" : undefined,
      );
    }),
    RUNS,
  );
});

it("refuses every form that embeds an IPv4 address, public or not", () => {
  fc.assert(
    fc.property(ipv4, (value) => {
      const tail = ["::", "::ffff:", "::ffff:0:", "64:ff9b::", "64:ff9b:1::", "2001::"].map(
        (prefix) => prefix + dotted(value),
      );
      for (const address of [...tail, grouped((0x2002n << 112n) | (BigInt(value) << 80n))]) {
        expect(specialRange(address)).toBeDefined();
        expect(reasonFor(`[${address}]`)).toBe("private_address");
      }
    }),
    { ...RUNS, numRuns: 500 },
  );
});

it("trusts exactly the addresses in a CIDR", () => {
  fc.assert(
    fc.property(
      anyV4,
      fc.integer({ min: 0, max: 32 }),
      fc.integer({ min: 0, max: 31 }),
      (network, bits, flipped) => {
        const address = (network ^ (1 << (31 - flipped))) >>> 0;
        const trusting = guardTrusting(`${dotted(network)}/${bits}`);
        expect(trusting.isTrusted(`http://${address}/`, "acme")).toBe(flipped >= bits);
      },
    ),
    RUNS,
  );
});

it.each(["", "example.com", "1.2.3", "fe80::1%eth0"])(
  "never takes %j for a public address",
  (text) => {
    expect(specialRange(text)).toBeDefined();
  },
);
