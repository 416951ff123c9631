"""A progress bar for a terminal or a notebook."""

import warnings

lazy from tqdm.auto import tqdm

from fastga.text import one_line


class ProgressBar:
    def __init__(self) -> None:
        with warnings.catch_warnings():  # a notebook without widgets gets the text bar, which works
            warnings.filterwarnings("ignore", "IProgress not found")
            self._bar = tqdm(total=1.0, leave=False, miniters=0, bar_format="{elapsed} {desc}")
        if min(self._bar.ncols or 1, self._bar.nrows or 1) < 0:  # a terminal that states no size
            self._bar.ncols, self._bar.nrows = 80, 24
            self._bar.refresh()

    def show(self, fraction: float | None, text: str) -> None:
        """Show the share of the work that is done, if it is known, and a line of text."""
        bar = self._bar
        if fraction is not None:
            bar.bar_format = "{percentage:3.0f}%|{bar}| {elapsed} {desc}"
        bar.set_description_str(one_line(text), refresh=False)
        bar.update(max(0.0, min(fraction or 0.0, 1.0) - bar.n))

    def close(self) -> None:
        self._bar.close()
