This is excluded, and so is never compiled.
