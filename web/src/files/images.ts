import { decoded } from "../ui/route";
import { read } from "./api";

export const MAX_IMAGE_BYTES = 20 << 20;

const TYPES = new Map([
  ...["png", "jpeg", "gif", "webp", "avif", "bmp"].map((name) => [name, name] as const),
  ["jpg", "jpeg"],
  ["svg", "svg+xml"],
]);

const SOURCE = /(<img\b[^<>]{0,2000}?\ssrc\s*=\s*)(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))/gi;

export function imageType(path: string): string | undefined {
  return TYPES.get(path.slice(path.lastIndexOf(".") + 1).toLowerCase());
}

/** A data: address, since an SVG at a blob: address would have the app's origin when opened. */
export async function imageData(path: string): Promise<string> {
  const content = await (await read(path, MAX_IMAGE_BYTES + 1)).blob();
  if (content.size > MAX_IMAGE_BYTES) throw new Error("This image is too large to show.");
  return new Promise((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done(String(reader.result));
    reader.onerror = () => fail(reader.error);
    reader.readAsDataURL(new Blob([content], { type: `image/${imageType(path)}` }));
  });
}

/** Null unless the address is that of an image in files/ which the viewer may read. */
export async function uploadedImage(address: string): Promise<string | null> {
  const path = decoded(/^(?:\.\/)?files\/([^?#]+)/.exec(address)?.[1]);
  return path && imageType(path) ? imageData(path).catch(() => null) : null;
}

export async function withUploadedImages(html: string): Promise<string> {
  if (!html.includes("files/")) return html;
  const found = [...html.matchAll(SOURCE)];
  const images = await Promise.all(
    found.map((match) => uploadedImage(match[2] ?? match[3] ?? match[4] ?? "")),
  );
  return html.replace(SOURCE, (whole, start) => {
    const data = images.shift();
    return data ? `${start}"${data}"` : whole;
  });
}
