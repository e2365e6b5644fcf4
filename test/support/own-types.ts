export const INVOICE_PAID = {
  description: "An invoice was paid.",
  example: { total: 12.5 },
  schema: {
    type: "object",
    required: ["total"],
    properties: {
      total: { type: "number" },
      currency: { type: "string", default: "EUR" },
      lines: { type: "array", items: { type: "object", required: ["amount"] } },
    },
  },
};

export const UNCHECKED = { description: "Ours.", example: { ours: true } };
