#pragma once

#include "core/profiles/resolve.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QSpinBox;
class QTabWidget;

namespace Tusk {

/// Edits a profile. Beside each field it shows where the value comes from, and in an empty one what will be used.
/// A keyword's field has the keyword as its object name.
class ConnectionForm : public QWidget
{
    Q_OBJECT

public:
    explicit ConnectionForm(QWidget *parent = nullptr);

    void setProfile(const Profile &profile);
    void setId(const QString &id) { m_profile.id = id; }
    /// With the passwords that were typed.
    Result<Profile> profile() const;

Q_SIGNALS:
    /// Enter was pressed in a field.
    void submitted();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    static constexpr int LabelWidth = 130;

    struct Field
    {
        QString value() const;
        void setValue(const QString &value) const;
        void showInherited(const QString &value) const;

        QLineEdit *line = nullptr;
        QComboBox *choice = nullptr;
        QLabel *origin = nullptr;
    };

    struct Lookup;

    QLayout *makePasteRow();
    QLayout *makeNameRow();
    void makeTabs();
    void addTab(const QString &title);
    QLabel *addRow(const QString &label, QWidget *editor, const QString &objectName);
    QLineEdit *addLine(const QString &label, const QString &objectName, const QString &placeholder = {});
    void addKeyword(const QString &label, const char *name);
    void addNote(const QString &text);

    void paste(const QString &text);
    void fill(const Result<KeywordSource> &source);
    void showKeywords(Keywords keywords);
    void showProblem(const QString &text, bool isError = true);
    void refresh();
    void showOrigins(const Profile &edited, const Lookup &lookup);

    Profile m_profile;
    QMap<QString, Field> m_fields;
    KeywordSource m_filledFrom;
    int m_revision = 0; ///< A lookup that began at an earlier one is outdated.
    QTabWidget *m_tabs;
    QGridLayout *m_grid = nullptr; ///< Of the tab being built.
    QLineEdit *m_paste;
    QLineEdit *m_name;
    QComboBox *m_color;
    QCheckBox *m_readOnly;
    QLabel *m_readOnlyNote;
    QCheckBox *m_usesKeychain;
    QLineEdit *m_ssh = nullptr;
    QLineEdit *m_passwordCommand = nullptr;
    QLineEdit *m_others = nullptr;
    QLabel *m_inheritedOthers;
    QLineEdit *m_walVolume = nullptr;
    QSpinBox *m_poolSize;
    QSpinBox *m_poolIdle;
    QLabel *m_problem;
};

} // namespace Tusk
