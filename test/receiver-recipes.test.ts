import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { resolveProfile } from "../src/profiles/built-in.js";
import { generateSecret } from "../src/profiles/secret.js";
import { signedFixture } from "../src/receiver/index.js";
import { eventually } from "./support/api.js";
import { freePort } from "./support/daemon.js";
import { startProgram } from "./support/executable.js";
import { temporaryFolder } from "./support/folders.js";
import { findOrInstall } from "./support/programs.js";
import { startReceiver } from "./support/receiver.js";
import { startService } from "./support/service.js";
import { PROFILE_NAMES } from "./support/signed-requests.js";

const PAGE = readFileSync("docs/receiving.md", "utf8");

/** Each driver runs a recipe's `verify` on the requests given, and prints the bodies or null. */
const LANGUAGES = {
  js: {
    program: process.execPath,
    flags: ["--input-type=module", "-e"],
    driver: `console.log(JSON.stringify(JSON.parse(process.argv[1]).map(({ secret, headers, body }) => {
      try { return verify(secret, headers, Buffer.from(body)); } catch { return null; }
    })));`,
  },
  python: {
    program: findOrInstall({ command: "python3", debian: "python3", conda: "python" }),
    flags: ["-X", "utf8", "-c"],
    driver: `
import sys
def outcome(secret, headers, body):
    try: return verify(secret, headers, body.encode())
    except ValueError: return None
print(json.dumps([outcome(**request) for request in json.loads(sys.argv[1])]))`,
  },
};

function codeUnder(heading: string, language: string) {
  const section = PAGE.split(/^(?=#+ )/m).find((part) => part.startsWith(`${heading}\n`));
  const code = section?.split(`\`\`\`${language}\n`)[1]?.split("```")[0];
  if (!code) throw new Error(`The page has no ${language} under ${heading}.`);
  return code;
}

describe.each(Object.entries(LANGUAGES))(
  "the %s recipe",
  (language, { program, flags, driver }) => {
    test.skipIf(!program).each(PROFILE_NAMES)(
      "for %s takes a real delivery, and nothing forged",
      async (profile) => {
        const tenant = await (await startService()).api.newTenant();
        const receiver = await startReceiver();
        const endpoint = await tenant.addEndpoint({
          url: receiver.url,
          profile,
          event_types: ["*"],
        });
        // In a profile with an overlap, the request now has two signatures.
        const { secret } = await tenant.api.ok("POST", `${endpoint.path}/rotate-secret`, {});
        await tenant.publish({ payer: "Müller 請求書 🧾" });
        const { headers, body, json } = await receiver.nth(1);

        const real = { secret, headers, body: body.toString() };
        const stale = signedFixture({ profile, secret, now: Date.now() - 302_000 });
        const requests = [
          real,
          { ...real, secret: endpoint.secret },
          { ...real, secret: generateSecret(resolveProfile(profile)) },
          { ...real, body: `${real.body} ` },
          { ...real, headers: {} },
          { secret, headers: stale.headers, body: stale.body },
        ];
        const source =
          codeUnder("### Shared", language) + codeUnder(`### \`${profile}\``, language) + driver;
        const run = spawnSync(String(program), [...flags, source, JSON.stringify(requests)], {
          encoding: "utf8",
        });

        expect(run.stderr).toBe("");
        expect(JSON.parse(run.stdout)).toEqual([
          json,
          profile === "standard" ? json : null,
          null,
          null,
          null,
          null,
        ]);
      },
    );
  },
);

test("the page's first example handles a real delivery", async () => {
  const tenant = await (await startService()).api.newTenant();
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const { secret } = await tenant.addEndpoint({ url });
  const file = join(temporaryFolder(), "app.db");
  const source = codeUnder("# Receiving webhooks", "js")
    .replace("listen(3000)", `listen(${port}, "127.0.0.1")`)
    .replace('"app.db"', JSON.stringify(file));
  const receiver = startProgram(process.execPath, [...LANGUAGES.js.flags, source], {
    WEBHOOK_SECRET: secret,
  });
  await eventually(() => fetch(url));

  const { id } = await tenant.publish({ total: 7 });

  const [line] = await receiver.untilOutput(/.+\n/);
  expect(line).toBe(`${id} invoice.paid { total: 7 }\n`);
});
