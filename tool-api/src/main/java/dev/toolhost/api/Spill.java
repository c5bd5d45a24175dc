package dev.toolhost.api;

import java.nio.file.Path;

/** The file that holds a result too large to return, and that result's size. */
public record Spill(Path path, long chars) {}
