import { OBJECT_ID, workspaceId } from "./fields.ts";
import { Refusal } from "./outcome.ts";
import { FIRM_WORKSPACE } from "./workspace.ts";

export function objectUri(workspace: string, { id, kind }: { id: string; kind: string }): string {
  const [domain, segment] = kind.split("/");
  return `lvke://${domain}/workspaces/${encodeURIComponent(workspace)}/${segment}/${id}`;
}

export function fileUri(workspace: string, object: { id: string; kind: string }, name: string): string {
  return `${objectUri(workspace, object)}/files/${encodeURIComponent(name)}`;
}

export interface Address {
  workspace: string;
  kind: string;
  id: string;
  file?: string;
}

const ADDRESS = /^lvke:\/\/([a-z-]+)\/workspaces\/([^/]+)\/([a-z-]+)\/([^/]+)(?:\/files\/([^/]+))?$/;

export function parseUri(uri: string): Address {
  const [, domain, workspace, segment, id, file] = ADDRESS.exec(uri) ?? [];
  try {
    if (OBJECT_ID.test(id)) {
      return {
        // No call can name the firm's workspace as its own, but any may read an object of it.
        workspace: workspace === FIRM_WORKSPACE ? workspace : workspaceId.parse(decodeURIComponent(workspace)),
        kind: `${domain}/${segment}`,
        id,
        file: file && decodeURIComponent(file),
      };
    }
  } catch {
    // A bad escape or workspace name is one more way not to be an address.
  }
  throw new Refusal("uri_invalid", "资源地址无效，应形如 lvke://<领域>/workspaces/<工作区>/<类别>/<编号>。");
}
