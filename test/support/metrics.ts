import type { Api } from "./api.js";

/** `values` has each sample under its name and labels, as they are written. */
export async function scrape({ url, key }: Api) {
  const response = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${key}` } });
  const text = await response.text();
  const samples = [...text.matchAll(/^([^#\s]\S*) (\S+)$/gm)];
  const values = Object.fromEntries(samples.map(([, name, value]) => [name, Number(value)]));
  return { status: response.status, text, values };
}
