import { type Command, InvalidArgumentError, Option } from "commander";

/** A flag that can also be set as a variable: `--retention-days` as `WAYBILL_RETENTION_DAYS`. */
export function flag(usage: string, description: string): Option {
  const option = new Option(usage, description);
  return option.env(`WAYBILL_${option.name().toUpperCase().replaceAll("-", "_")}`);
}

export function withExamples(command: Command, examples: string[], notes?: string): Command {
  const lines = examples.map((example) => `\n  ${example}`).join("");
  return command.addHelpText("after", `${notes ? `\n${notes}\n` : ""}\nExamples:${lines}`);
}

export function dataFlag(): Option {
  return flag("--data <dir>", "the folder for the SQLite database and the master key")
    .default("./waybill-data")
    .argParser(parseText);
}

export function databaseUrlFlag(): Option {
  return flag("--database-url <url>", "use this PostgreSQL database, and not the data folder");
}

export function parseText(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It must not be empty.");
  return text.trim();
}

export function parsePort(text: string): number {
  if (/^\s*\d{1,5}\s*$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("It must be a whole number from 0 to 65535.");
}

export function parseDays(text: string): number {
  const days = Number(text);
  if (days > 0 && days <= 365_000) return days;
  throw new InvalidArgumentError("It must be a number of days above 0, such as 30 or 0.5.");
}

export function parseDaysOrNever(text: string): number {
  if (text.trim().toLowerCase() === "never") return Number.POSITIVE_INFINITY;
  if (Number(text) > 0) return parseDays(text);
  throw new InvalidArgumentError(
    "It must be a number of days above 0, such as 5 or 0.5, or never.",
  );
}

/** Gives it without a closing slash. */
export function parseBaseUrl(text: string): string {
  const url = URL.parse(text.trim());
  const isBase = url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname;
  if (isBase) return url.href.replace(/\/+$/, "");
  throw new InvalidArgumentError(
    "It must be a URL such as https://hooks.example.com, with no credentials, query or fragment.",
  );
}

export function parseUrlTemplate(text: string): string {
  const template = text.trim();
  const filled = template.replaceAll("{tenant}", "acme").replaceAll("{id}", "1");
  const url = /^https?:\/\/[^\s{}#]+$/.test(filled) ? URL.parse(filled) : null;
  if (url && !url.username && !url.password && template.includes("{id}")) return template;
  throw new InvalidArgumentError(
    "It must be a URL with {id} and optionally {tenant}, such as https://api.example.com/{tenant}/files/{id}, with no credentials or fragment.",
  );
}

/** For a flag that may be repeated. Its variable holds a list, separated by commas or spaces. */
export function collectList(text: string, earlier: readonly string[] = []): string[] {
  return [
    ...earlier,
    ...parseText(text)
      .split(/[\s,]+/)
      .filter(Boolean),
  ];
}

/** Takes `localhost:3000` as HTTP, and any other host without a scheme as HTTPS. */
export function withScheme(given: string): string {
  const text = given.trim();
  if (text.includes("://")) return text;
  return /^(localhost|127\.[\d.]+|\[::1\])(?![\w.-])/.test(text)
    ? `http://${text}`
    : `https://${text}`;
}

export type Header = [name: string, value: string];

/** For a repeated `--header "Name: value"`. */
export function collectHeaders(text: string, earlier: readonly Header[] = []): Header[] {
  const [, name, value = ""] = /^\s*([\w!#$%&'*+.^`|~-]+)\s*[:=]([\t -~]*)$/.exec(text) ?? [];
  if (name) return [...earlier, [name, value.trim()]];
  throw new InvalidArgumentError('It must be one line of ASCII, such as "X-Team: billing".');
}

/** Like `collectList`, but a path may hold spaces, so only commas separate. */
export function collectFiles(text: string, earlier: readonly string[] = []): string[] {
  const files = parseText(text)
    .split(",")
    .map((file) => file.trim());
  return [...new Set([...earlier, ...files.filter(Boolean)])];
}
