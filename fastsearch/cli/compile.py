"""`fastsearch compile`."""

from fastsearch.cli.progress import progress, say
from fastsearch.support.errors import OutputError, plural


def compile() -> int:
    """Compile the kernels now, so that no later run waits for them."""
    from fastsearch.kernels import ahead, calling, store
    from fastsearch.support.threads import usable_cpus

    kernels, done = calling.all_kernels(), 0
    ahead.expect(lambda: [kernel.function for kernel in reversed(kernels)], usable_cpus() - 1)
    with progress(lambda: ("compiling", done, len(kernels))):
        for kernel in kernels:
            kernel.load()
            done += 1
            if not store.path_of(kernel.function).exists():
                raise OutputError(f"{store.folder()}: the kernels cannot be stored here")
    say(f"{store.folder()}: {plural(done, 'kernel')}")
    return 0
