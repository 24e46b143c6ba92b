#pragma once

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QStackedWidget;
class QTabBar;
class QTreeView;

namespace Tusk {

class HexView;
class ValueTreeModel;
struct ValueForms;

/// One value of any size, as text (a page at a time), as a tree if it is JSON or an array, and as bytes.
class ValueViewer : public QWidget
{
    Q_OBJECT

public:
    explicit ValueViewer(QWidget *parent = nullptr);

    /// `text` is PostgreSQL's own. `type` is as format_type() spells it; "bytea" and "…[]" are decoded.
    void setValue(const QByteArray &text, const QString &type = {});
    /// Says why there is no value: "NULL", "Unchanged TOAST", "Select a cell".
    void setAbsent(const QString &reason);

private:
    enum Form { Text, Tree, Hex, Absent };

    QWidget *createStrip();
    void showForms(const std::shared_ptr<const ValueForms> &forms);
    void showForm(int form);
    void showPage(qsizetype page);
    void save();

    QByteArray m_text;
    QString m_type;
    qsizetype m_page = 0;
    int m_generation = 0;
    int m_preferredForm = Tree;
    QWidget *m_strip = nullptr;
    QTabBar *m_tabs = nullptr;
    QLabel *m_summary = nullptr;
    QWidget *m_pager = nullptr;
    QLabel *m_pageLabel = nullptr;
    QStackedWidget *m_forms;
    QPlainTextEdit *m_textView;
    QTreeView *m_treeView;
    ValueTreeModel *m_treeModel;
    HexView *m_hexView;
    QLabel *m_absent;
};

} // namespace Tusk
