import type { Branding } from "waybill/client";
import { api } from "../api/client.js";
import { accentVariables, DEFAULT_COLOUR } from "./brand.js";

/** Nameless until the server has answered, so that a platform's customers never see another name. */
export let branding: Branding = { name: "Console", logo_url: null, color: null };

export async function loadBranding(): Promise<void> {
  // If the server is away, the first page says so.
  branding = await api()
    .console.branding()
    .catch(() => branding);
  for (const [name, value] of Object.entries(accentVariables(branding.color ?? DEFAULT_COLOUR))) {
    document.documentElement.style.setProperty(name, value);
  }
  if (branding.logo_url)
    document.querySelector("link[rel=icon]")?.setAttribute("href", branding.logo_url);
}
