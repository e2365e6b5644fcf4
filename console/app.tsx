import { CSPProvider } from "@base-ui/react/csp-provider";
import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { Activity, type ReactNode, useState } from "react";
import { queryClient } from "./api/query-client.js";
import { createConsoleRouter } from "./router.js";
import { SignInPage } from "./session/sign-in-page.js";
import { identityOf, useSessionState } from "./session/state.js";
import { Toasts } from "./ui/toasts.js";

function Pages(): ReactNode {
  const [router] = useState(createConsoleRouter);
  return <RouterProvider router={router} />;
}

export function App(): ReactNode {
  const { phase, session, notice } = useSessionState();
  return (
    <CSPProvider disableStyleElements>
      <QueryClientProvider client={queryClient}>
        {phase === "signed_out" && <SignInPage notice={notice} />}
        {session && (
          <Activity key={identityOf(session)} mode={phase === "signed_in" ? "visible" : "hidden"}>
            <Pages />
          </Activity>
        )}
        <Toasts />
      </QueryClientProvider>
    </CSPProvider>
  );
}
