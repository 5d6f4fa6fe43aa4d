"""Which BLAS a peer runs on."""

from threadpoolctl import threadpool_info


def loaded_blas() -> str:
    libraries = [library for library in threadpool_info() if library["user_api"] == "blas"]
    form = "{internal_api} {version} with the {architecture} kernel, threads {num_threads}"
    return ", ".join(form.format_map({"architecture": "default"} | library) for library in libraries)
