import { hash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { extname } from "node:path";
import type { Static } from "@sinclair/typebox";
import { SetupError } from "../../base/setup-error.js";
import { MIB } from "../../base/sizes.js";
import type { Config } from "../../config.js";
import type { BrandingAnswer } from "../schemas/console.js";
import { MEDIA_TYPES } from "./files.js";

export interface Branding {
  readonly name: string;
  readonly color: string | null;
  /** Its path is under the console's, and changes with its content. */
  readonly logo: { path: string; bytes: Buffer } | null;
}

function readLogo(file: string): Branding["logo"] {
  const extension = extname(file).toLowerCase();
  try {
    if (!MEDIA_TYPES[extension]?.startsWith("image/")) {
      throw new Error("its name must end in .svg, .png, .jpg or .webp");
    }
    const { size } = statSync(file);
    if (size === 0 || size > MIB) throw new Error("it must hold an image of at most 1 MiB");
    const bytes = readFileSync(file);
    return { path: `assets/logo-${hash("sha256", bytes).slice(0, 12)}${extension}`, bytes };
  } catch (error) {
    throw new SetupError(`Cannot use ${file} as --brand-logo: ${(error as Error).message}.`);
  }
}

export function loadBranding({ brandName, brandColor, brandLogo }: Config): Branding {
  return {
    name: brandName ?? "Waybill",
    color: brandColor ?? null,
    logo: brandLogo === undefined ? null : readLogo(brandLogo),
  };
}

export function showBranding({ name, color, logo }: Branding): Static<typeof BrandingAnswer> {
  return { name, color, logo_url: logo?.path ?? null };
}
