import { createHmac, randomBytes } from "node:crypto";
import { inspect } from "node:util";
import { expect, test } from "vitest";
import { failure } from "../support/command-line.js";
import { runWaybill } from "../support/executable.js";
import { temporaryFile } from "../support/folders.js";

const KEY = randomBytes(32);
const SECRET = `whsec_${KEY.toString("base64")}`;
const SENT_AT = "2027-01-01T00:00:00Z";
const BODY = `{"id":"e1","type":"invoice.paid","data":{"total":12.50,"payer":"O'Müller $HOME \\"Co\\""}}`;

function signed(body = BODY, key: Buffer | string = KEY) {
  const timestamp = `${Date.parse(SENT_AT) / 1000}`;
  const signature = createHmac("sha256", key).update(`e1.${timestamp}.${body}`).digest("base64");
  return {
    "Webhook-Id": "e1",
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,${signature}`,
  };
}

const HEADERS = signed();
const PAIRS = Object.entries(HEADERS);
const linesOf = (headers: object) =>
  Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
const LINES = linesOf(HEADERS);
const raw = (headers: object, body: string) =>
  ["POST /hooks HTTP/1.1", ...linesOf(headers), "", body].join("\r\n");
const chunk = (text: string) => `${Buffer.byteLength(text).toString(16)}\r\n${text}\r\n`;

const verify = (content: string, ...args: string[]) =>
  runWaybill(["verify", temporaryFile(content), "--at", SENT_AT, ...args], {
    WAYBILL_SECRET: SECRET,
  });

test.each(
  Object.entries({
    "as on the wire": raw(HEADERS, BODY),
    "by an editor": `\ufeff\n${LINES.join("\n")}\n\n${BODY}\n\n`,
    "with no empty line": `${LINES.join("\n")}\n${BODY}`,
    "in chunks": raw(
      { ...HEADERS, "Transfer-Encoding": "chunked" },
      [BODY.slice(0, 70), BODY.slice(70), ""].map(chunk).join(""),
    ),
    "with its answer": `${raw({ ...HEADERS, "Content-Length": Buffer.byteLength(BODY) }, BODY)}\nHTTP/1.1 400 Bad Request\n\nno`,
    "from curl -v": `* Connected\n> POST / HTTP/1.1\n${LINES.map((line) => `> ${line}\n`).join("")}>\n${BODY}`,
    "as a curl command": `curl 'http://localhost/' \\\n${LINES.map((line) => `  -H '${line}' \\\n`).join("")}  --data-raw '${BODY.replaceAll("'", "'\\''")}'`,
    "as a browser's curl command": `curl "http://localhost/" ${LINES.map((line) => `--header "${line}"`).join(" ")} -d $'${BODY.replace(/['\\]/g, "\\$&").replace("ü", "\\u00fc")}'`,
    "as JSON": JSON.stringify({ headers: HEADERS, body: BODY }, null, 2),
    "as JSON with the body in place": `{"headers": ${JSON.stringify(PAIRS)},\n "body": ${BODY}}`,
    "as JSON with a Buffer": JSON.stringify({ rawHeaders: PAIRS.flat(), body: Buffer.from(BODY) }),
    "by a function platform": JSON.stringify({
      headers: HEADERS,
      body: Buffer.from(BODY).toString("base64"),
      isBase64Encoded: true,
    }),
    "by a request bin": JSON.stringify([
      { headers: Object.fromEntries(PAIRS.map(([name, value]) => [name, [value]])), content: BODY },
    ]),
    "as HAR": JSON.stringify({
      log: {
        entries: [
          {
            request: {
              headers: PAIRS.map(([name, value]) => ({ name, value })),
              postData: { text: BODY },
            },
          },
        ],
      },
    }),
  }),
)("it reads a request that was saved %s", async (_how, content) => {
  expect(await verify(content)).toEqual({
    code: 0,
    stdout: "The request matches the secret, in the standard profile. It is invoice.paid e1.\n",
    stderr: "",
  });
});

test("the headers may be apart from the body", async () => {
  for (const headers of [LINES.join("\r\n"), JSON.stringify(HEADERS), inspect(HEADERS)]) {
    expect((await verify(`${BODY}\n`, "--headers", temporaryFile(headers))).code).toBe(0);
  }
  expect((await verify(BODY, ...LINES.flatMap((line) => ["--header", line]))).code).toBe(0);
  expect(await verify(BODY)).toEqual(failure("--headers"));
});

const PLAIN = '{"id":"e1","type":"a","data":{"n":1}}';

test.each([
  ["wrong_profile", raw(HEADERS, BODY), ["--profile", "suparse"]],
  ["wrong_key_decoding", raw(signed(BODY, SECRET), BODY), []],
  ["reprinted_body", raw(signed(PLAIN), JSON.stringify(JSON.parse(PLAIN), null, 2)), []],
  ["clock", raw(HEADERS, BODY), ["--at", "2027-01-01T01:00:00Z"]],
  ["wrong_secret", raw(signed(BODY, randomBytes(32)), BODY), []],
])("it fails, and names the cause %s", async (cause, content, args) => {
  const { code, stdout } = await verify(content, ...args, "--json");
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ matches: false, findings: [{ cause }] });
  expect(stdout).not.toContain(SECRET);
});

test("it names the line that it cannot read, and an unknown profile", async () => {
  expect(await verify(`${LINES[0]}\nsome words\n\n{}`)).toEqual(failure("line 2 is not a header"));
  expect(await verify(raw(HEADERS, BODY), "--profile", "x")).toEqual(failure("one of standard"));
});

test("it takes a platform's own profile as a file, and says what that leaves unsigned", async () => {
  const signature = createHmac("sha256", SECRET).update(BODY).digest("hex");
  const headers = {
    "X-Hub-Signature-256": `sha256=${signature}`,
    "X-GitHub-Event": "push",
    "X-GitHub-Delivery": "e1",
  };
  expect(
    await verify(raw(headers, BODY), "--profile", "examples/profiles/github.json"),
  ).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("It is push e1 (not signed: id, type)"),
  });
});
