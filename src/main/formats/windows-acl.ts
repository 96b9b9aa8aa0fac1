import { execFile } from 'node:child_process';
import { userInfo } from 'node:os';
import { win32 } from 'node:path';

/** The well-known SID of an object's owner. On a share, the owner may be another account than the local one. */
const OWNER_RIGHTS_SID = '*S-1-3-4';

/**
 * The Windows equivalent of mode 0600 or 0700, which Windows ignores: replaces the inherited ACL of a new, empty file or
 * directory with one for the current user. As with a mode, a file system that does not support it is still written to.
 */
export async function restrictToOwner(path: string, kind: 'file' | 'directory'): Promise<void> {
  if (process.platform !== 'win32') return;
  const { SystemRoot = 'C:\\Windows', USERDOMAIN } = process.env;
  const account = [USERDOMAIN, userInfo().username].filter(Boolean).join('\\');
  const rights = kind === 'directory' ? '(OI)(CI)F' : 'F';
  const grants = [account, OWNER_RIGHTS_SID].map((trustee) => `${trustee}:${rights}`);
  await new Promise((resolve) =>
    execFile(
      win32.join(SystemRoot, 'System32', 'icacls.exe'),
      [win32.toNamespacedPath(path), '/inheritance:r', '/grant:r', ...grants],
      { windowsHide: true },
      resolve,
    ),
  );
}
