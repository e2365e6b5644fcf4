import type { Static } from "@sinclair/typebox";
import { invalid } from "../../base/refusal.js";
import type { AddOnProduct } from "../../catalogue/landing-events.js";
import { withReported } from "./transition.js";

export type Product = Static<typeof AddOnProduct>;

/** Under the report's own names. */
export interface LinkState {
  readonly id: string;
  readonly target_type: "document" | "bundle";
  readonly document_id: string | null;
  readonly bundle_id: string | null;
  readonly landing_page_url: string | null;
  readonly add_on_products: readonly Product[];
}

export interface LinkReport extends Partial<Omit<LinkState, "id" | "add_on_products">> {
  readonly target_type: LinkState["target_type"];
  readonly add_on_products?: readonly (Pick<Product, "id" | "title"> & Partial<Product>)[];
}

const NO_TARGET = { document_id: null, bundle_id: null };

const BLANK_PRODUCT: Product = {
  id: "",
  title: "",
  description: "",
  callouts: [],
  price_schedule: [],
  period_note: null,
  featured: false,
};

export function reportLink(
  id: string,
  known: LinkState | undefined,
  report: LinkReport,
): LinkState {
  const { target_type } = report;
  const blank = { id, target_type, ...NO_TARGET, landing_page_url: null, add_on_products: [] };
  const before = known?.target_type === target_type ? known : { ...blank, ...known, ...NO_TARGET };
  const products = report.add_on_products?.map((it) => withReported(BLANK_PRODUCT, it));
  const link = withReported<LinkState>(before, { ...report, add_on_products: products });

  const target = target_type === "document" ? "document_id" : "bundle_id";
  if (link[target] === null) throw invalid(`A link to a ${target_type} needs a ${target}.`);
  if (products && new Set(products.map((it) => it.id)).size < products.length) {
    throw invalid("Two of the add_on_products have the same id. Give each its own.");
  }
  return link;
}

export function selectedProduct(link: LinkState, productId: string | null): Product | null {
  if (productId === null) return null;
  const product = link.add_on_products.find(({ id }) => id === productId);
  if (product) return product;
  throw invalid(
    `add_on_product_id names no product of the link "${link.id}". Add it to the link's add_on_products first.`,
  );
}
