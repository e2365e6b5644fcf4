import { type DocumentState, newDocument } from "../rules/document.js";
import { type LinkState, selectedProduct } from "../rules/link.js";
import type { TaskState } from "../rules/task.js";
import { documentMembers, emitAbout } from "./document-events.js";
import type { Emitter } from "./emitter.js";

export interface Visit {
  readonly action: "opened" | "clicked";
  readonly userAgent: string | null;
  readonly productId: string | null;
  readonly idempotencyKey: string | null;
}

const NO_DOCUMENT = { extracted_data: null, value: null };

/** The link and its document may have changed since, so only what the visit itself said counts. */
function isSameVisit({ userAgent, productId }: Visit, firstData: Buffer): boolean {
  const first = JSON.parse(firstData.toString());
  return (
    first.user_agent === userAgent && (first.selected_add_on_product?.id ?? null) === productId
  );
}

export function emitVisit(
  emitter: Emitter,
  visit: Visit,
  link: LinkState,
  reported: DocumentState | undefined,
  task: TaskState | undefined,
): void {
  const product = selectedProduct(link, visit.productId);
  if (emitter.isSilent) return;
  const { id, target_type, document_id, bundle_id, landing_page_url } = link;
  const document = document_id === null ? undefined : (reported ?? newDocument(document_id));
  const isClick = visit.action === "clicked";
  const click = isClick && {
    add_on_product_selected: product !== null,
    selected_add_on_product: product,
    ...(document ? documentMembers(document) : NO_DOCUMENT),
  };
  const place = { magic_link_id: id, target_type, document_id, bundle_id, landing_page_url };
  emitAbout(emitter, document, task, {
    type: `landing_page.${visit.action}`,
    resourceId: id,
    members: { ...place, user_agent: visit.userAgent, ...click },
    mayLink: isClick,
    idempotencyKey: visit.idempotencyKey,
    repeats: (firstData) => isSameVisit(visit, firstData),
  });
}
