import type { ReactNode } from "react";
import { useEndpoints } from "../api/queries.js";
import { Select } from "../ui/choices.js";
import { endpointName } from "./naming.js";

interface EndpointSelectProps {
  value: string | undefined;
  onChange(id: string): void;
}

export function EndpointSelect({ value = "", onChange }: EndpointSelectProps): ReactNode {
  const endpoints = useEndpoints().data;
  const options = [
    { value: "", label: "All endpoints" },
    ...(endpoints ?? []).map((endpoint) => ({ value: endpoint.id, label: endpointName(endpoint) })),
  ];
  if (endpoints && !options.some((option) => option.value === value)) {
    options.push({ value, label: "Deleted endpoint" });
  }
  return <Select label="Endpoint" options={options} value={value} onChange={onChange} />;
}
