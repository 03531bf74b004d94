module org.example {
    requires io.weft;
}
