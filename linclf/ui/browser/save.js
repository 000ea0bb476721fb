export default async function ({ data, setTriggerValue }) {
  const end = data.indexOf(10), { id, name, type } = JSON.parse(new TextDecoder().decode(data.subarray(0, end)));
  if (!(window.linclfSaved ??= new Set()).has(id)) {
    window.linclfSaved.add(id);
    const content = new Blob([data.subarray(end + 1)]).stream().pipeThrough(new DecompressionStream("deflate"));
    const href = URL.createObjectURL(await new Response(content, { headers: { "content-type": type } }).blob());
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 30000);
  }
  setTriggerValue("saved", id);
}
