#include "core/value/value_forms.h"
#include "tests/support/gui.h"
#include "ui/theme/style_sheet.h"
#include "ui/value/hex_view.h"
#include "ui/value/value_tree_model.h"
#include "ui/value/value_viewer.h"

#include <QAbstractItemModelTester>
#include <QPlainTextEdit>
#include <QSignalSpy>
#include <QTreeView>

using namespace Tusk;
using namespace Tusk::Testing;

class ValueViewerTest : public QObject
{
    Q_OBJECT

    static QString outline(const QAbstractItemModel &model, const QModelIndex &parent = {})
    {
        QStringList parts;
        for (int row = 0; row < model.rowCount(parent); ++row) {
            const QModelIndex label = model.index(row, 0, parent);
            parts.append(label.data().toString() + '=' +
                         (model.hasChildren(label) ? '(' + outline(model, label) + ')'
                                                   : label.siblingAtColumn(1).data().toString()));
        }
        return parts.join(' ');
    }

private Q_SLOTS:
    void showsStructureAsATree_data()
    {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("json keeps order and digits") << "jsonb"
                                                     << "{\"z\": 9007199254740993.10, \"a\": [null, \"x\\\"y\"]}"
                                                     << "z=9007199254740993.10 a=([0]=null [1]=\"x\"y\")";
        QTest::newRow("json cut short") << "text"
                                        << "{\"a\": [1"
                                        << "";
        QTest::newRow("text after json") << "text"
                                         << "[1] [2]"
                                         << "";
        QTest::newRow("json too deep") << "json" << QString(5000, '[') + QString(5000, ']') << "";
        QTest::newRow("bounds") << "integer[]"
                                << "[-1:0][3:3]={{7},{NULL}}"
                                << "[-1]=([3]=7) [0]=([3]=NULL)";
        QTest::newRow("quoting") << "text[]"
                                 << "{\"NULL\",\"a,\\\"}\",\"\"}"
                                 << "[1]=\"NULL\" [2]=\"a,\"}\" [3]=\"\"";
        QTest::newRow("boxes") << "box[]"
                               << "{(1,1),(0,0);(2,2),(0,0)}"
                               << "[1]=(1,1),(0,0) [2]=(2,2),(0,0)";
        QTest::newRow("array cut short") << "text[]"
                                         << "{a,\"b\\"
                                         << "";
    }

    void showsStructureAsATree()
    {
        QFETCH(QString, type);
        QFETCH(QString, text);
        ValueViewer viewer;
        const QTreeView *tree = child<QTreeView>(&viewer);
        const QAbstractItemModelTester tester(tree->model());
        useThemeStyleSheet(&viewer);
        viewer.resize(520, 260);
        viewer.show();
        viewer.setValue(text.toUtf8(), type);
        QTEST(outline(*tree->model()), "expected");
        QCOMPARE(tree->isVisible(), tree->model()->hasChildren());
        if (type == u"jsonb")
            screenshot(&viewer, "value-json");
    }

    void scrollsToTheEndOfALongArrayThatOtherFieldsFollow()
    {
        ValueViewer viewer;
        useThemeStyleSheet(&viewer);
        viewer.resize(520, 260);
        viewer.show();
        viewer.setValue("{\"items\": [" + QByteArray("0,").repeated(7999) + "0], \"last\": 1}", "json");
        auto *tree = child<QTreeView>(&viewer);
        const QModelIndex items = tree->model()->index(0, 0);
        const auto scrollOn = [&] {
            tree->scrollToBottom();
            return tree->model()->rowCount(items);
        };
        QTRY_COMPARE(scrollOn(), 8000);
    }

    void decodesBothFormsOfBytea()
    {
        QCOMPARE(decodeBytea("\\x005cff41"), QByteArray("\0\\\xff"
                                                        "A",
                                                        4));
        QCOMPARE(decodeBytea("\\000\\\\\\377A"), QByteArray("\0\\\xff"
                                                            "A",
                                                            4));
        QVERIFY(!decodeBytea("\\xzz"));
        QVERIFY(!decodeBytea("a\\07"));
    }

    void pagesThroughAHugeValueWithoutSplittingACharacter()
    {
        ValueViewer viewer;
        viewer.show();
        viewer.setValue(QByteArray("€").repeated(10'000'000), "text");
        const auto *text = child<QPlainTextEdit>(&viewer);
        QTRY_VERIFY_WITH_TIMEOUT(text->isVisible(), 20'000);
        QCOMPARE(text->toPlainText(), QString("€").repeated(10922));
        clickButton(&viewer, "›");
        QCOMPARE(text->toPlainText(), QString("€").repeated(10923));
    }

    void showsControlCharacters()
    {
        ValueViewer viewer;
        viewer.setValue("a\x1b[2J\r\n\tb\xff");
        QCOMPARE(child<QPlainTextEdit>(&viewer)->toPlainText(), "a\\x1b[2J\\r\n\tb\\xff");
        viewer.setValue("[\"\\u001b\"]", "json");
        QCOMPARE(outline(*child<QTreeView>(&viewer)->model()), "[0]=\"\\x1b\"");
    }

    void highlightsAndReportsBytes()
    {
        HexView view;
        useThemeStyleSheet(&view);
        view.resize(700, 200);
        view.show();
        view.setBytes(QByteArray(5000, 0) + "marked" + QByteArray(500, 'z'));
        view.setHighlight(5000, 6);
        QCOMPARE(view.highlighted(), "marked");
        QVERIFY(view.viewport()->rect().contains(view.rectOf(5000)));
        const QSignalSpy clicks(&view, &HexView::byteClicked);
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.rectOf(5003).center());
        QCOMPARE(clicks.value(0).value(0).toInt(), 5003);
        screenshot(&view, "value-hex");
    }
};

TUSK_TEST(ValueViewerTest)
#include "value_viewer_test.moc"
