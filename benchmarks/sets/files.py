"""Files that the benchmarks read just as researchers saved them."""

from benchmarks.sets.recipe import Recipe, copy_of
from benchmarks.sets.sources import Repository

GBS = Repository("cswanghao/gbs", "7447079c82efb1f5a50acc8a647c7136d840d3bb")
ZHANG = Repository("ChuanbinZhang/Multi-view-datasets", "03ead31e6538322e4e0701c3c28a01595c1a015d")
KONG = Repository("zskong/Multi-view-data", "7e06a445cc6867cf1c6574b0d49e461eceac404a")
FACES = Repository("yuzhounh/Face-databases", "75d3e1df261b9810cc4ce2ef8b80b696658a02d6")
SCUBA = Repository("amc-heme/SCUBA", "9a54470826afea34bfcc257cd4c16c64fea7b71b")
SC_CONVERT = Repository("mianaz/scConvert", "e8565a99278400561cc3a30ac51b9693aadd4572")
FERET = Repository(
    "yinhefeng/Score-level-fusion-of-LRC-and-NRC", "f737d1018aae260ffb147ef281481ef1c44df5e2"
)
PIE = Repository("louloupiano/PCPSNMF", "ba49a412f48e5f1e4c2d1462b21a1ec6e5bf608a")
SEEDS = Repository("AdamStelmaszczyk/edami", "484c1cc309665256abd75f5a80097611bff12354")
FERET_CREDIT = "FERET: Phillips and others (NIST)"
_APMC = "Algorithm/large-scale/8.APMC(19AAAI)/AAAI2019_APMC-master/JunGuo_AAAI_2019_APMC_code"
_CBG = "Algorithm/large-scale/18.IMVC-CBG(22CVPR)/CVPR22-IMVC-CBG-main/Improved version/datasets"


def _copies(folder, *files):
    return {
        f"{folder}/{name.rpartition('/')[2]}": Recipe(credit, source, copy_of(name))
        for credit, source, name in files
    }


RECIPES = _copies(
    "formats",
    ("Cora: McCallum, Nigam, Rennie and Seymore", ZHANG, "Cora.mat"),
    ("3Sources: Greene and Cunningham", KONG, f"{_APMC}/Data_3Sources.mat"),
    ("20 Newsgroups: Lang; the views by Hussain and others", KONG, f"{_CBG}/NGs_Per0.3.mat"),
    ("Yale faces: Belhumeur, Hespanha and Kriegman", FACES, "faces/Yale.mat"),
    ("Triana and others, by way of SCUBA", SCUBA, "inst/extdata/AML_h5ad.h5ad"),
    ("The CITE-seq example of scConvert", SC_CONVERT, "inst/extdata/citeseq_demo.h5mu"),
) | _copies(
    "papers",
    (FERET_CREDIT, FERET, "FERET.mat"),
    ("CMU PIE: Sim, Baker and Bsat", PIE, "PIE.mat"),
    ("Charytanowicz and others (UCI)", SEEDS, "seeds_dataset.txt"),
)
