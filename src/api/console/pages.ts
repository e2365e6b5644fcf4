import { extname } from "node:path";
import type { FastifyInstance, FastifyReply } from "fastify";
import { Refusal } from "../../base/refusal.js";
import type { Config } from "../../config.js";
import type { Branding } from "./branding.js";
import { BUILT_CONSOLE, MEDIA_TYPES, readFiles } from "./files.js";

const PAGE = "index.html";

/** The build leaves these copies beside each text file. The first is the smaller. */
const ENCODINGS = [
  { name: "br", suffix: ".br" },
  { name: "gzip", suffix: ".gz" },
];

/** An SVG file that is opened by itself is a page, and could hold script. */
const IMAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";

function pagePolicy(frameOrigins: readonly string[]): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",
    "font-src 'self' data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    `frame-ancestors ${frameOrigins.join(" ") || "'none'"}`,
  ].join("; ");
}

function acceptedEncodings(header = ""): string[] {
  const wanted = header.split(",").filter((entry) => !/;\s*q=0(\.0*)?\s*$/.test(entry));
  return wanted.map((entry) => entry.replace(/;.*/, "").trim().toLowerCase());
}

function headersOf(path: string, policy: string): Record<string, string> {
  const type = MEDIA_TYPES[extname(path)] ?? "application/octet-stream";
  return {
    "content-type": type,
    // What is in assets/ has its hash in its name.
    "cache-control": path.startsWith("assets/") ? "max-age=31536000, immutable" : "no-cache",
    "content-security-policy": type.startsWith("image/") ? IMAGE_POLICY : policy,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    vary: "accept-encoding",
  };
}

/** The console keeps its place in the URL's fragment, so it is one page, under any path prefix. */
export function addConsolePages(
  app: FastifyInstance,
  { publicUrl, frameOrigin = [] }: Pick<Config, "publicUrl" | "frameOrigin">,
  { logo }: Branding,
  folder: string = BUILT_CONSOLE,
): void {
  const policy = pagePolicy(frameOrigin);
  let reading: Promise<Map<string, Buffer>> | undefined;

  async function sendFile(path: string, reply: FastifyReply): Promise<FastifyReply> {
    reading ??= readFiles(folder).catch((error: unknown) => {
      reading = undefined;
      throw error;
    });
    const files = await reading;
    const plain = path === logo?.path ? logo.bytes : files.get(path);
    if (!plain) throw new Refusal(404, "not_found", "The console has no such file.");
    const accepted = acceptedEncodings(reply.request.headers["accept-encoding"]);
    const encoding = ENCODINGS.find(
      (it) => accepted.includes(it.name) && files.has(path + it.suffix),
    );
    reply.headers(headersOf(path, policy));
    if (!encoding) return reply.send(plain);
    return reply.header("content-encoding", encoding.name).send(files.get(path + encoding.suffix));
  }

  app.get("/", (_request, reply) => reply.redirect(`${publicUrl ?? "."}/console/`));
  app.get("/console", ({ url }, reply) =>
    // The page's own URLs are relative, so they need the closing slash.
    url.startsWith("/console/") ? sendFile(PAGE, reply) : reply.redirect("./console/"),
  );
  app.get<{ Params: { "*": string } }>("/console/*", ({ params }, reply) =>
    sendFile(params["*"], reply),
  );
}
