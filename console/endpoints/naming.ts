import type { Endpoint } from "waybill/client";

export const NO_URL = "Fetched by your receiver";

export function endpointName({ name, url }: Pick<Endpoint, "name" | "url">): string {
  return name?.trim() || url?.replace(/^https?:\/\//, "") || "Pull endpoint";
}

const PROFILE_TITLES = new Map([
  ["standard", "Standard Webhooks"],
  ["suparse", "Suparse"],
  ["pdfscribe", "PDFScribe"],
  ["plainterms", "Plainterms"],
]);

export function profileTitle(name: string): string {
  return PROFILE_TITLES.get(name) ?? name;
}
