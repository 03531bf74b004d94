package mpi;

/** The part of a file that a rank sees. */
public final class FileView {
    private final long disp;
    private final Datatype etype;
    private final Datatype filetype;
    private final String datarep;

    /** Keeps the parts. */
    public FileView(long disp, Datatype etype, Datatype filetype, String datarep) {
        this.disp = disp;
        this.etype = etype;
        this.filetype = filetype;
        this.datarep = datarep;
    }

    /** Returns the bytes before the view. */
    public long getDisp() {
        return disp;
    }

    /** Returns what offsets count. */
    public Datatype getEType() {
        return etype;
    }

    /** Returns the pattern of bytes that are seen. */
    public Datatype getFileType() {
        return filetype;
    }

    /** Returns the form of the data. */
    public String getDataRep() {
        return datarep;
    }
}
