// `hateblur extension --server` rewrites this file.
export const DEFAULT_SERVER = "http://127.0.0.1:8756";
