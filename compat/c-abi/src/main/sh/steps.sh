# The steps that the scripts make-* share. Each of those sources it with its own arguments: JDK TARGET CLASS-PATH
# A library's generated sources and objects lie in TARGET/c/NAME.
# shellcheck disable=SC2016
jdk=$1 class_path=$3 module=$(dirname "$(readlink -f "$0")")
sources=$module/src/main/c
cd "$2" || exit
mkdir -p include lib/pkgconfig

# Empties a library's folder: begin NAME
begin() {
    rm -rf "c/$1"
    mkdir -p "c/$1"
}

# Compiles C sources of a library: compile NAME SOURCE... [OPTION...]
compile() (
    target=$PWD
    cd "c/$1" || exit
    shift
    # shellcheck disable=SC2086
    cc -c -std=gnu11 -O1 -Wall -Wextra -Wno-unused-parameter ${CFLAGS-} -fPIC -fno-plt -fvisibility=hidden \
        -I . -I "$target/include" -I "$sources" "$@"
)

# Makes a header, the exports and their upcall classes from the table of an io.weft.c.Binding: generate NAME BINDING TEMPLATE HEADER
generate() {
    "$jdk/bin/java" -XX:TieredStopAtLevel=1 -cp "$class_path" io.weft.c.Sources "$2" "$3" "$4" "c/$1/exports.c" "c/$1/Exports.java"
    "$jdk/bin/javac" -J-XX:TieredStopAtLevel=1 -cp "$class_path" -d classes "c/$1/Exports.java"
    compile "$1" exports.c
}

# Links a library that uses the run time: link_library FILE OBJECT... [OPTION...]
link_library() {
    file=$1
    shift
    cc -shared -Wl,-soname,"$file" -Wl,-rpath,'$ORIGIN' -o "lib/$file" "$@" -L lib -lweft_runtime
}

# Makes a library whose name takes the place of any of that name that a program's RPATH leads to: link_preload FILE SONAME INPUT...
# The launcher preloads each lib/libweft_preload*.so.
link_preload() {
    file=$1 soname=$2
    shift 2
    cc -shared -Wl,-soname,"$soname" -Wl,-rpath,'$ORIGIN' -o "lib/$file" -L lib -Wl,--no-as-needed "$@"
}

# Writes files for pkg-config that work wherever the installation lies: describe DESCRIPTION VERSION LIBRARIES PACKAGE...
describe() {
    description=$1 version=$2 libraries=$3
    shift 3
    for package; do
        printf '%s\n' 'prefix=${pcfiledir}/../..' 'includedir=${prefix}/include' 'libdir=${prefix}/lib' '' \
            "Name: $package" "Description: $description" "Version: $version" 'Cflags: -I${includedir}' \
            'Libs: -L${libdir} -Wl,-rpath,${libdir} '"$libraries" >"lib/pkgconfig/$package.pc"
    done
}
