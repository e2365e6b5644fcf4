import type { ReactNode } from "react";
import type { Profile } from "waybill/client";
import { api } from "../api/client.js";
import { useProfiles } from "../api/queries.js";
import { profileTitle } from "../endpoints/naming.js";
import { ProfileDownload } from "../endpoints/profile-download.js";
import { Page } from "../shell/page.js";
import { Badge } from "../ui/badge.js";
import { DeleteButton } from "../ui/delete-button.js";
import { Loaded } from "../ui/loaded.js";
import { type Column, Table } from "../ui/table.js";

const COLUMNS: Column<Profile>[] = [
  {
    title: "Name",
    folded: "lead",
    cell: ({ name, built_in: isBuiltIn }) => (
      <>
        <strong>{profileTitle(name)}</strong> {isBuiltIn && <Badge label="Built in" />}
      </>
    ),
  },
  { title: "Signature header", cell: (profile) => <code>{profile.signature_header}</code> },
  { title: "Signed text", cell: (profile) => <code>{profile.signed_text}</code> },
  {
    title: "Actions",
    isUntitled: true,
    width: "200px",
    align: "end",
    folded: "trail",
    cell: ({ name, built_in: isBuiltIn }) => (
      <>
        {!isBuiltIn && (
          <DeleteButton name={name} onDelete={() => api().profiles.delete(name)}>
            Only a profile that nothing uses can be deleted. A node that starts with its file stores
            it again.
          </DeleteButton>
        )}
        <ProfileDownload name={name} variant="quiet">
          Download
        </ProfileDownload>
      </>
    ),
  },
];

export function ProfilesPage(): ReactNode {
  return (
    <Page title="Wire profiles" description="How an endpoint's requests can be shaped and signed.">
      <Loaded query={useProfiles()}>
        {(all) => (
          <Table label="Profiles" rows={all} keyOf={({ name }) => name} columns={COLUMNS} />
        )}
      </Loaded>
      <p className="muted">
        To add or change one of your own, try its file with <code>waybill profiles check FILE</code>
        , then start a node with <code>waybill serve --profile FILE</code>.
      </p>
    </Page>
  );
}
