import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../api/client.js";
import { messageOf } from "../api/errors.js";
import { Button, type ButtonProps } from "../ui/button.js";
import { download } from "../ui/download.js";
import { notify } from "../ui/toasts.js";

/** Saves a profile as `NAME.json`, which the receiver kit and `waybill serve` read. */
export function ProfileDownload({ name, ...button }: ButtonProps & { name: string }): ReactNode {
  const save = useMutation({
    mutationFn: () => api().profiles.get(name),
    onSuccess: (profile) =>
      download(new Blob([JSON.stringify(profile, null, 2), "\n"]), `${name}.json`),
    onError: (error) => notify(`Nothing was downloaded. ${messageOf(error)}`),
  });
  return (
    <Button
      aria-label={`Download ${name}.json`}
      busy={save.isPending}
      onClick={() => save.mutate()}
      {...button}
    />
  );
}
